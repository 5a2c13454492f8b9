"""Why a request got no answer, in a sentence that quotes neither its path nor its headers."""


class NetworkError(Exception):
    """The server may have received the request."""


class NotSentError(NetworkError):
    """The request never reached the server."""


class InvalidAddressError(NotSentError):
    def __init__(self) -> None:
        super().__init__("The address is not a valid one.")


class PrivateAddressError(NotSentError):
    def __init__(self, subject: str) -> None:
        super().__init__(
            f"{subject} is a private or local address. "
            "To allow it, name its network in GLEANERY_ALLOWED_NETWORKS."
        )
