"""Each module's `chapter` reads results/<name>/, and gives None if the study has no such part."""
