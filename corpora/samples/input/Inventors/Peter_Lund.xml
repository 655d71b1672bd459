<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE GREC-ITEM SYSTEM "genchal09-grec.dtd">
<GREC-ITEM>
<TEXT ID="2">
<TITLE>Peter Lund</TITLE>
<PARAGRAPH>Peter Lund (1881 - 1950) was a Danish inventor of pumps &amp; valves. In 1910 he married Karen Holm. They lived in Aarhus, where Lund's workshop still stands.</PARAGRAPH>
</TEXT>
</GREC-ITEM>
