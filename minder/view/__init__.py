"""Figures and self-contained pages, of traces and of studies."""
