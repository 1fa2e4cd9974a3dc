"""Scene files: `document` reads them into templates, and `stage` turns those into entities."""
