"""Never losing a companion: backups, mending a damaged log, and the files that go out and come in."""
