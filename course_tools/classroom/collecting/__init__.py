"""`course collect`: file a download of hand-ins under each student's name."""
