"""Adding, editing, previewing, importing and explaining sources."""
