namespace units { static const float scale = 2; }
