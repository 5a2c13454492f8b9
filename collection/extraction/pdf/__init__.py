"""A PDF in, its title and sections out. `paper.read_pdf` is the way in."""
