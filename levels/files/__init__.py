"""Users' own levels: folders and tables.

Text may be UTF-8, UTF-16 or UTF-32, and anything else is read as Windows-1252, with a warning. JSON
may have // comments, trailing commas and a Markdown fence. CSV may use commas, semicolons, tabs or
bars, under up to 29 lines of title. A code may be written "0420", 0420 or ="0420", but 420 is
refused if the question asks for four digits.

Pictures are files, never base64: PNG, JPEG, WebP, GIF, BMP or TIFF, with any EXIF rotation.
Transparency goes over white, or over black for white drawings. Names such as `Scene 2.JPG` and
`scene_02.png` are understood, and stray files are ignored.

The limits, past which a file is refused:

- A picture: 50,000,000 pixels, 1,000,000 a side and 64 MiB.
- A level: 64 each of views, locks, items and buttons; 512 changes of a view; 26 options.
- A question: 1,000 other answers, 100 other sets of keys, 100 shortcuts, 2,000 names.
- A level.json or a table's line: 1 MiB, 1,000 fields and 200 levels of nesting.
- A CSV cell: 131,072 characters. A table: 1 GiB.

A level is read when it is played, so a broken one is an error of that episode alone.
"""

__all__: list[str] = []
