<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE GREC-ITEM SYSTEM "genchal09-grec.dtd">
<GREC-ITEM>
<TEXT ID="1">
<TITLE>Zoë Marsh</TITLE>
<PARAGRAPH><REF ENTITY="0" MENTION="1" SEMCAT="person" SYNCAT="np" SYNFUNC="subj"><REFEX ENTITY="0" REG08-TYPE="name" CASE="plain">Zoë Marsh</REFEX></REF> (born 1970) is an English chef <REF ENTITY="0" MENTION="2" SEMCAT="person" SYNCAT="np" SYNFUNC="subj_rel-clause"><REFEX ENTITY="0" REG08-TYPE="pronoun" CASE="nominative">who</REFEX></REF> runs an inn in Kent.</PARAGRAPH>
<PARAGRAPH><REF ENTITY="1" MENTION="1" SEMCAT="person" SYNCAT="np" SYNFUNC="subj"><REFEX ENTITY="1" REG08-TYPE="common" CASE="plain"><REF ENTITY="0" MENTION="3" SEMCAT="person" SYNCAT="np" SYNFUNC="subj-det"><REFEX ENTITY="0" REG08-TYPE="pronoun" CASE="genitive">Her</REFEX></REF> brother</REFEX></REF>, <REF ENTITY="1" MENTION="2" SEMCAT="person" SYNCAT="np" SYNFUNC="app-supp"><REFEX ENTITY="1" REG08-TYPE="name" CASE="plain">Daniel Marsh</REFEX></REF>, brews the beer. <REF ENTITY="1" MENTION="3" SEMCAT="person" SYNCAT="np" SYNFUNC="subj"><REFEX ENTITY="1" REG08-TYPE="pronoun" CASE="nominative">He</REFEX></REF> joined <REF ENTITY="0" MENTION="4" SEMCAT="person" SYNCAT="np" SYNFUNC="obj"><REFEX ENTITY="0" REG08-TYPE="pronoun" CASE="accusative">her</REFEX></REF> in 2001.</PARAGRAPH>
</TEXT>
</GREC-ITEM>
