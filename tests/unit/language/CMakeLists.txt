patois_test(language_test FOLDERS . LINKS patois_audit)
