# A rule file that was saved while the fleet runs.
string file
string text
