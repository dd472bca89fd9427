"""What asrun itself puts before readers: notes, styles and phrases."""
