// Keys that are typed faster than the server answers wait their turn.

let waiting = [];
let busy = false;

export async function inTurn(job, { anyScreen }) {
  waiting.push({ job, anyScreen });
  if (busy) return;
  busy = true;
  try {
    while (waiting.length) await waiting.shift().job();
  } finally {
    busy = false;
  }
}

// After a warning, so that it is seen.
export function dropWaiting() {
  waiting = [];
}

// Keys that came before a screen did were not meant for articles that nobody had seen.
document.addEventListener("screenchange", () => {
  waiting = waiting.filter(({ anyScreen }) => anyScreen);
});
