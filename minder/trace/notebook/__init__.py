"""What results offer a notebook: figures, pages and a view of themselves."""
