"""Plain text, with no Django, so that parser processes can use it too."""
