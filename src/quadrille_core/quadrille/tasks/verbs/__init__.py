"""What each verb comes to. See quadrille.tasks.repertoire for what a module here may define."""
