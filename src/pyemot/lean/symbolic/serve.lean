import EmotSearch.Serve
#emot_serve
