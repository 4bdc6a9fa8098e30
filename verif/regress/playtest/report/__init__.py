"""The HTML report: static pages that need no server. `site.Site` renders other pages in the same style."""
