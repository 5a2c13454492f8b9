// The reviewer's pages. Each key and button takes its turn, so none is lost or meets the wrong article.

import * as article from "./article.js";
import { completeFields } from "./completions.js";
import { controlFor, onClicks, onKeys, press } from "./keys.js";
import * as list from "./list.js";
import { clearStatus, follow, send, visit } from "./screen.js";
import { inTurn } from "./turns.js";

const LIST_KEYS = [..."jkrdcox"]; // those that mean the highlighted row

async function submit(button, byMouse) {
  const row = button.closest(".row");
  if (!article.mayLeaveBy(button)) return;
  const answer = await send(button);
  if (answer?.location && button.name === "verdict") article.saved();
  if (answer?.location) return list.showInPlace(answer.location) || follow(answer.location);
  if (answer && row && button.name === "verdict") return list.goOnFrom(row, byMouse);
}

function activate(control, byMouse = false) {
  if (!control?.isConnected) return; // an earlier press has replaced it
  if (!control.matches("[data-scripted]")) return press(control);
  if (control.matches("button")) return submit(control, byMouse);
  if (!article.mayLeaveBy(control)) return;
  clearStatus();
  return visit(control.href, control.dataset.anchor);
}

function act(key) {
  if (!list.currentRow() || !LIST_KEYS.includes(key)) return activate(controlFor(key));
  if (key === "j" || key === "k") return list.move(key === "j" ? 1 : -1);
  const control = controlFor(key, list.currentRow());
  return control || !"rdc".includes(key) ? activate(control) : list.passIfDecided();
}

function setUpScreen() {
  list.setUp();
  article.setUp();
  completeFields();
}

onKeys([..."jkrdcuoxvewl/?"], (key) => inTurn(() => act(key), { anyScreen: key === "u" }));
onClicks((control, byMouse) => inTurn(() => activate(control, byMouse), { anyScreen: control.id === "undo" }));
document.addEventListener("screenchange", setUpScreen);
setUpScreen();
