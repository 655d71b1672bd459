<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE GREC-ITEM SYSTEM "genchal09-grec.dtd">
<GREC-ITEM>
<TEXT ID="1">
<TITLE>Zoë Marsh</TITLE>
<PARAGRAPH>Zoë Marsh (born 1970) is an English chef who runs an inn in Kent.</PARAGRAPH>
<PARAGRAPH>Her brother, Daniel Marsh, brews the beer. He joined her in 2001.</PARAGRAPH>
</TEXT>
</GREC-ITEM>
