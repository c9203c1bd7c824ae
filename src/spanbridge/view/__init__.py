"""Shows documents and their links as one self-contained HTML page, in a browser or a notebook."""

from spanbridge.view.page import notebook_html, page_html

__all__ = ["notebook_html", "page_html"]
