"""What each verb comes to. See quadrille.tasks.registry for what a module here may define."""
