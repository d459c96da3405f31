bool latched
