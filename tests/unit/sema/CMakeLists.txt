patois_test(sema_test FOLDERS . LINKS patois_ide)
