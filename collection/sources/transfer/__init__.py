"""Sources to and from files: JSON, OPML, CSV and plain lists of addresses. No request is made."""
