"""The live notebooks: JupyterLite, and the Python that it and the book's playgrounds run."""
