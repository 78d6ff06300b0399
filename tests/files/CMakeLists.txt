patois_test(files_test FOLDERS . LINKS patois_server)
