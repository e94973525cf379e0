import Emot.Worker.Serve
#emot_serve
