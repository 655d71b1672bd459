<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE GREC-ITEM SYSTEM "genchal09-grec.dtd">
<GREC-ITEM>
<TEXT ID="2">
<TITLE>Peter Lund</TITLE>
<PARAGRAPH><REF ENTITY="0" MENTION="1" SEMCAT="person" SYNCAT="np" SYNFUNC="subj"><REFEX ENTITY="0" REG08-TYPE="name" CASE="plain">Peter Lund</REFEX></REF> (1881 - 1950) was a Danish inventor of pumps &amp; valves. In 1910 <REF ENTITY="0" MENTION="2" SEMCAT="person" SYNCAT="np" SYNFUNC="subj"><REFEX ENTITY="0" REG08-TYPE="pronoun" CASE="nominative">he</REFEX></REF> married <REF ENTITY="1" MENTION="1" SEMCAT="person" SYNCAT="np" SYNFUNC="obj"><REFEX ENTITY="1" REG08-TYPE="name" CASE="plain">Karen Holm</REFEX></REF>. <REF ENTITY="0,1" MENTION="1" SEMCAT="person" SYNCAT="np" SYNFUNC="subj"><REFEX ENTITY="0,1" REG08-TYPE="pronoun" CASE="nominative">They</REFEX></REF> lived in Aarhus, where <REF ENTITY="0" MENTION="3" SEMCAT="person" SYNCAT="np" SYNFUNC="subj-det"><REFEX ENTITY="0" REG08-TYPE="name" CASE="genitive">Lund's</REFEX></REF> workshop still stands.</PARAGRAPH>
</TEXT>
</GREC-ITEM>
