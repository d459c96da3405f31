string id            # a robot runs each id once
string text          # English
string[] awaited_by  # robots whose own orders wait for this one
