"""The marking screen, and the settings that make nbgrader's Formgrader safe."""
