"""The admin pages for articles. Importing a module registers its pages."""
