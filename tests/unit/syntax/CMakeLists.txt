patois_test(syntax_tests FOLDERS . LINKS patois_syntax)
