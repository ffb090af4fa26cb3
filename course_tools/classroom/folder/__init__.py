"""The class folder, which every step reads and writes."""
