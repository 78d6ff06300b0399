;;; emacs.el --- Drives real Emacs, with our mode, against the built server  -*- lexical-binding: t -*-

(require 'ert)
(require 'imenu)
(require 'slang-ts-mode)

(setq patois-program (getenv "PATOIS")
      create-lockfiles nil
      eglot-confirm-server-edits nil
      eglot-sync-connect t
      eglot-connect-timeout 120
      jsonrpc-default-request-timeout 120)

(defconst here default-directory)

(defmacro await (condition)
  `(let ((deadline (+ (float-time) 120)) (value nil))
     (while (not (setq value ,condition))
       (when (> (float-time) deadline) (ert-fail (list "timed out" (quote ,condition))))
       (accept-process-output nil 0.02))
     value))

(defun holds (buffer text)
  (and (get-buffer buffer) (string-search text (with-current-buffer buffer (buffer-string)))))

(defun move-to (text)
  (goto-char (point-min))
  (search-forward text)
  (goto-char (match-beginning 0)))

(defun place ()
  (list (buffer-name) (line-number-at-pos)))

(defun check-again ()
  "Do what Eglot does when Emacs is idle, which in a batch it never is."
  (eglot--signal-textDocument/didChange)
  (flymake-start))

(defmacro in-project (&rest body)
  `(let ((folder (make-temp-file "patois é" t)))
     (copy-directory (expand-file-name "project" here) folder nil t t)
     (unwind-protect (let ((default-directory (file-name-as-directory folder))) ,@body)
       (delete-directory folder t))))

(ert-deftest syntax ()
  (with-temp-buffer
    (insert-file-contents (expand-file-name "indented.slang" here))
    (let ((expected (buffer-string)))
      (slang-ts-mode)
      (indent-rigidly (point-min) (point-max) -80)
      (indent-region (point-min) (point-max))
      (should (equal (buffer-string) expected)))
    (font-lock-ensure)
    (pcase-dolist (`(,text . ,face) '(("struct" . font-lock-keyword-face) ("Wave" . font-lock-type-face)
                                      ("shape" . font-lock-function-name-face) ("2.0" . font-lock-number-face)))
      (move-to text)
      (should (eq (get-text-property (point) 'face) face)))
    (should (assoc "shape" (assoc "Function" (funcall imenu-create-index-function))))
    (goto-char (point-max))
    (dolist (line '("void typed()" "{" "if (true) {" "return;" "}" "}"))
      (insert line)
      (indent-according-to-mode)
      (newline))
    (should (string-suffix-p "void typed()\n{\n    if (true) {\n        return;\n    }\n}\n" (buffer-string)))))

(ert-deftest missing-server ()
  (let ((patois-program "no-such-patois"))
    (should (string-search "Put it on PATH" (cadr (should-error (patois-checkpoints) :type 'user-error))))))

(ert-deftest compilation ()
  (in-project
   (with-current-buffer (compile (concat (shell-quote-argument patois-program) " check main.slang"))
     (await (holds (current-buffer) "exited abnormally"))
     (goto-char (point-min))
     (next-error)
     (with-current-buffer (window-buffer)
       (should (equal (place) '("main.slang" 13)))
       (should (looking-at-p "cubed"))
       (kill-buffer)))))

(ert-deftest server ()
  (in-project
   (find-file "main.slang")
   (run-hooks 'post-command-hook)
   (await (eglot-managed-p))
   (should (equal (mapcar (lambda (each) (line-number-at-pos (flymake-diagnostic-beg each)))
                          (await (progn (check-again) (flymake-diagnostics))))
                  '(13)))
   ;; The fix is never saved: everything after it must use the buffer.
   (move-to "d(x)")
   (delete-char 1)
   (await (progn (check-again) (not (flymake-diagnostics))))

   (move-to "cube(x)")
   (let (hover)
     (eglot-hover-eldoc-function (lambda (text &rest _) (setq hover text)))
     (should (string-search "Cubes its argument" (await hover))))
   (xref-find-definitions (xref-backend-identifier-at-point 'eglot))
   (should (equal (place) '("curves.slang" 3)))
   (run-hooks 'post-command-hook)
   (patois-gradcheck)
   (await (holds "*patois gradients*" "curves.slang:9  the custom derivative at fault is halveBackward"))
   (eglot-rename "third")
   (should (holds "main.slang" "x = third(x);"))
   (check-again)

   (switch-to-buffer "main.slang")
   (patois-checkpoints)
   (await (holds "*patois checkpoints*" "raise stores 8 bytes"))
   (goto-char (point-min))
   (pop-to-buffer "*patois checkpoints*")
   (move-to "main.slang:")
   (push-button)
   (should (equal (place) '("main.slang" 10)))

   (patois-run)
   (await (holds "*patois results*" "slope = [2304.0]"))
   (patois-call "third" '("2") t)
   (await (holds "*patois results*" "d result / d x = 12.0"))
   (move-to "void computeMain")
   (patois-code "cuda")
   (await (holds "*patois code*" "__global__"))

   (patois-switch-configuration "final")
   (await (progn (patois-checkpoints)
                 (await (not (patois--running (eglot-current-server))))
                 (holds "*patois checkpoints*" "raise stores 12 bytes")))

   (patois-run "cpu" nil '("spins=true"))
   (patois-cancel)
   (await (holds "*Messages*" "patois: cancelled"))
   (eglot-shutdown (eglot-current-server) nil 120)))
