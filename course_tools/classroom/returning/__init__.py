"""What goes back: feedback pages, the class page, the reports and `course export`."""
