;;; slang-ts-mode.el --- Major mode for Slang shaders  -*- lexical-binding: t -*-

;; Version: 0.1.0
;; Package-Requires: ((emacs "30.1"))
;; Keywords: languages

;;; Commentary:

;; Highlighting, indentation, navigation and Imenu from the tree-sitter
;; parser that is installed with patois.  `patois.el' adds the server.

;;; Code:

(require 'c-ts-common)
(require 'patois)
(require 'treesit)

(declare-function treesit-parser-create "treesit.c")
(declare-function treesit-node-child-by-field-name "treesit.c")

(defcustom slang-ts-mode-indent-offset 4
  "Columns for each level of indentation."
  :type 'natnum
  :safe #'natnump
  :group 'patois)

(defvar slang-ts-mode-syntax-table
  (let ((table (make-syntax-table)))
    (dolist (operator (string-to-list "+-=%<>&|"))
      (modify-syntax-entry operator "." table))
    (modify-syntax-entry ?_ "_" table)
    (modify-syntax-entry ?/ ". 124b" table)
    (modify-syntax-entry ?* ". 23" table)
    (modify-syntax-entry ?\n "> b" table)
    table))

(defconst slang-ts-mode--keywords
  '("__constraint" "__extension" "__func_extension" "__generic" "__import" "__include" "__init" "__intrinsic_asm"
    "__stage_switch" "__subscript" "__target_switch" "as" "associatedtype" "break" "case" "catch" "cbuffer" "class"
    "continue" "default" "defer" "discard" "do" "each" "else" "enum" "expand" "extension" "for" "func" "functype"
    "get" "if" "implementing" "import" "interface" "is" "let" "module" "namespace" "new" "no_diff" "operator"
    "optional" "property" "ref" "return" "set" "spirv_asm" "struct" "switch" "tbuffer" "throw" "throws" "try"
    "type_param" "typealias" "typedef" "typename" "using" "var" "where" "while"))

(defconst slang-ts-mode--scalar-regexp
  (rx bos (or "void" "vector" "matrix" "This"
              (seq (or "bool" "half" "float" "double" "int" "uint"
                       (seq (or "float" "int" "uint") (or "8" "16" "32" "64") "_t"))
                   (? (any "1-4") (? "x" (any "1-4")))))
      eos))

(defun slang-ts-mode--font-lock-settings ()
  "Return the rules for highlighting.  An earlier one wins."
  (treesit-font-lock-rules
   :default-language 'slang
   :feature 'comment '((comment) @font-lock-comment-face)
   :feature 'preprocessor '((directive) @font-lock-preprocessor-face
                            (attribute name: (identifier) @font-lock-preprocessor-face)
                            (semantic name: (identifier) @font-lock-preprocessor-face))
   :feature 'string '([(string_literal) (raw_string_literal) (char_literal)] @font-lock-string-face)
   :feature 'keyword `([,@slang-ts-mode--keywords (modifier)] @font-lock-keyword-face
                       ((identifier) @font-lock-keyword-face
                        (:match ,(rx bos (or "this" "fwd_diff" "bwd_diff" "sizeof" "alignof" "countof") eos)
                                @font-lock-keyword-face)))
   :feature 'definition '((function_declaration name: (identifier) @font-lock-function-name-face)
                          (declarator name: (identifier) @font-lock-variable-name-face)
                          (binding_declaration name: (identifier) @font-lock-variable-name-face)
                          (parameter name: (identifier) @font-lock-variable-name-face))
   :feature 'type `(((identifier) @font-lock-type-face (:match ,slang-ts-mode--scalar-regexp @font-lock-type-face))
                    (_ type: (identifier) @font-lock-type-face)
                    (_ type: (member_expression name: (identifier) @font-lock-type-face))
                    (_ type: (_ base: (identifier) @font-lock-type-face))
                    (base_list (identifier) @font-lock-type-face)
                    ,@(mapcar (lambda (node) `(,node name: (identifier) @font-lock-type-face))
                              '(generic_parameter struct_declaration interface_declaration enum_declaration
                                                  typealias_declaration associated_type_declaration)))
   :feature 'constant `((enum_case name: (identifier) @font-lock-constant-face)
                        (module_path (identifier) @font-lock-constant-face)
                        ((identifier) @font-lock-constant-face
                         (:match ,(rx bos (or "true" "false" "none" "nullptr") eos) @font-lock-constant-face)))
   :feature 'number '((number_literal) @font-lock-number-face)
   :feature 'function '((call_expression base: (identifier) @font-lock-function-call-face)
                        (call_expression base: (member_expression name: (identifier) @font-lock-function-call-face)))
   :feature 'property '((member_expression name: (identifier) @font-lock-property-use-face))
   :feature 'bracket '(["(" ")" "[" "]" "{" "}"] @font-lock-bracket-face)))

(defun slang-ts-mode--nesting (_node _parent start)
  "Return the start of the line with the bracket that is open at START."
  (save-excursion
    (goto-char (or (nth 1 (syntax-ppss start)) (point-min)))
    (back-to-indentation)
    (point)))

(defun slang-ts-mode--step (_node _parent start)
  "Return how far the line at START is in from its open bracket's line."
  (save-excursion
    (goto-char start)
    (if (or (looking-at-p "[])}]") (null (nth 1 (syntax-ppss)))) 0 slang-ts-mode-indent-offset)))

(defconst slang-ts-mode--indent-rules
  `((slang
     ((node-is "directive") column-0 0)
     ((parent-is "comment") prev-adaptive-prefix 0)
     ((node-is "case_label") slang-ts-mode--nesting 0)
     ;; What is being typed has no tree yet, so the brackets decide.
     ((or no-node (parent-is ,(rx (or "ERROR" "source_file" "block" "_list" "arguments" "parameters" "parenthesized"))))
      slang-ts-mode--nesting slang-ts-mode--step)
     ((node-is ,(rx bos (or "block" "else" "while" "catch_clause" (seq (+ nonl) "_list")) eos)) parent-bol 0)
     ((node-is "where_clause") parent-bol slang-ts-mode-indent-offset)
     ((parent-is ,(rx (or "_declaration" "modifiers" "attributed_statement" "accessor") eos)) parent-bol 0)
     (catch-all parent-bol slang-ts-mode-indent-offset))))

(defconst slang-ts-mode--type-regexp (rx bos (or "struct" "interface" "extension" "enum") "_declaration"))
(defconst slang-ts-mode--function-regexp (rx bos (or "function" "constructor" "subscript" "property") "_declaration"))

(defun slang-ts-mode--name (node)
  "Return the name that NODE declares."
  (treesit-node-text (seq-some (lambda (field) (treesit-node-child-by-field-name node field))
                               '("name" "type" "keyword"))
                     t))

;;;###autoload
(define-derived-mode slang-ts-mode prog-mode "Slang"
  "Major mode for the Slang shading language.

\\{slang-ts-mode-map}"
  :after-hook (when (and patois-start-server buffer-file-name (patois-executable)) (eglot-ensure))
  (c-ts-common-comment-setup)
  (setq-local comment-start "// " comment-end ""
              indent-tabs-mode nil
              compile-command "patois check"
              electric-indent-chars (append "{});:" electric-indent-chars))
  (when-let* ((executable (patois-executable)))
    (add-to-list 'treesit-extra-load-path (expand-file-name "../lib/patois" (file-name-directory executable))))
  (cond
   ((not (patois-executable)) (display-warning 'patois (patois--missing)))
   ((treesit-ready-p 'slang)
    (treesit-parser-create 'slang)
    (setq-local treesit-font-lock-settings (slang-ts-mode--font-lock-settings)
                treesit-font-lock-feature-list
                '((comment definition) (keyword preprocessor string type) (constant number) (bracket function property))
                treesit-simple-indent-rules slang-ts-mode--indent-rules
                treesit-defun-type-regexp (concat slang-ts-mode--type-regexp "\\|" slang-ts-mode--function-regexp)
                treesit-defun-name-function #'slang-ts-mode--name
                treesit-simple-imenu-settings `(("Type" ,slang-ts-mode--type-regexp nil nil)
                                                ("Function" ,slang-ts-mode--function-regexp nil nil)))
    (treesit-major-mode-setup))))

(keymap-set slang-ts-mode-map "C-c C-p" #'patois-checkpoints)
(keymap-set slang-ts-mode-map "C-c C-r" #'patois-run)
(keymap-set slang-ts-mode-map "C-c C-d" #'patois-gradcheck)
(keymap-set slang-ts-mode-map "C-c C-e" #'patois-call)
(keymap-set slang-ts-mode-map "C-c C-o" #'patois-code)
(keymap-set slang-ts-mode-map "C-c C-k" #'patois-cancel)

;;;###autoload
(add-to-list 'auto-mode-alist '("\\.slangh?\\'" . slang-ts-mode))

(provide 'slang-ts-mode)
;;; slang-ts-mode.el ends here
