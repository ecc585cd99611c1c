"""Rosters: lists of units from spreadsheets and the clipboard.

A roster is read in four steps, and the preview lets the user correct the middle two:

    cells, reading     a file becomes a `Roster`: headings and rows
    column_matching    each column is matched to a key, such as name or quantity
    word_matching      each type, side and status is matched to one of the game's
    units, copies      rows become units, numbered where there are several
"""
