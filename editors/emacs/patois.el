;;; patois.el --- The patois server for Slang, and its reports  -*- lexical-binding: t -*-

;;; Commentary:

;; Sets Eglot up, and gives commands for the server's own requests.
;; They use the buffer as it is, saved or not.

;;; Code:

(require 'add-log)
(require 'compile)
(require 'eglot)

(defgroup patois nil
  "The patois language server and compiler for Slang."
  :group 'languages)

(defcustom patois-program "patois"
  "The executable."
  :type 'string
  :risky t)

(defcustom patois-start-server t
  "Whether visiting a Slang file starts Eglot."
  :type 'boolean)

(defcustom patois-device "cpu"
  "Where `patois-run' runs a kernel."
  :type '(choice (const "cpu") (const "cuda") (const "vulkan") (const "webgpu") (const "interpreter")))

(defun patois-executable ()
  "Return the real path of `patois-program', or nil."
  (when-let* ((found (executable-find patois-program)))
    (file-truename found)))

(defun patois--missing ()
  "Say what to do when there is no executable."
  (format "Cannot find %s.  Put it on PATH, or customize patois-program" patois-program))

(defclass patois-server (eglot-lsp-server)
  ((configuration :initform nil :accessor patois--configuration)
   (running :initform nil :accessor patois--running :documentation "The progress tokens of unanswered requests.")))

(cl-defmethod eglot-handle-request :around
  ((server patois-server) (_method (eql workspace/configuration)) &key items)
  "Add the configuration chosen for SERVER to what Eglot answers for ITEMS."
  (seq-into (seq-mapn (lambda (item section)
                        (if (and (patois--configuration server) (equal (plist-get item :section) "patois"))
                            (plist-put (copy-sequence section) :configuration (patois--configuration server))
                          section))
                      items (cl-call-next-method))
            'vector))

(define-advice eglot-uri-to-path (:filter-return (path) patois)
  "Decode the accents in PATH, which Eglot 30 leaves as bytes and cannot find."
  (if (cl-typep (eglot-current-server) 'patois-server)
      (decode-coding-string (encode-coding-string path 'utf-8) 'utf-8)
    path))

(add-to-list 'eglot-server-programs
             (cons '(slang-ts-mode :language-id "slang")
                   (lambda (&rest _) (list 'patois-server (or (patois-executable) (user-error "%s" (patois--missing))) "lsp"))))

(add-to-list 'compilation-error-regexp-alist-alist
             '(patois "^\\([^ \n].*?\\):\\([0-9]+\\):\\([0-9]+\\): \\(?:error\\|\\(warning\\)\\|\\(note\\)\\)[[:]" 1 2 3 (4 . 5)))
(add-to-list 'compilation-error-regexp-alist 'patois)

;;;; Requests

(defun patois--server ()
  "Return the buffer's server, which has seen all its changes."
  (prog1 (or (eglot-current-server)
             (user-error "%s" (if (patois-executable) "The server is not running.  Start it with M-x eglot" (patois--missing))))
    (eglot--signal-textDocument/didChange)))

(defun patois--document ()
  "Return the parameters that name the buffer."
  (list :textDocument (list :uri (eglot-path-to-uri buffer-file-name))))

(defun patois--request (method params show)
  "Ask for METHOD with PARAMS, and call SHOW with the result."
  (let* ((server (patois--server))
         (token (symbol-name (gensym "patois")))
         (forget (lambda () (setf (patois--running server) (delete token (patois--running server))))))
    (push token (patois--running server))
    (jsonrpc-async-request
     server method (append (patois--document) (list :workDoneToken token) params)
     :timeout nil
     :success-fn (lambda (result) (funcall forget) (funcall show result))
     :error-fn (lambda (failure) (funcall forget) (message "patois: %s" (plist-get failure :message))))))

(defun patois--at-point (&rest commands)
  "Return what the last lens for one of COMMANDS before point names.
With none before point, take the first."
  (let (found)
    (seq-doseq (lens (jsonrpc-request (patois--server) :textDocument/codeLens (patois--document)))
      (when (and (member (map-nested-elt lens '(:command :command)) commands)
                 (or (not found) (< (map-nested-elt lens '(:range :start :line)) (line-number-at-pos nil t))))
        (setq found (elt (map-nested-elt lens '(:command :arguments)) 0))))
    (map-delete found :textDocument)))

;;;; Reports

(define-derived-mode patois-report-mode special-mode "patois"
  "A report whose places are buttons."
  (button-mode)
  (visual-line-mode))

(defun patois--show (name fill &optional mode)
  "Show the buffer NAME in MODE, with what FILL inserts."
  (with-current-buffer (get-buffer-create (format "*patois %s*" name))
    (let ((inhibit-read-only t))
      (erase-buffer)
      (funcall (or mode #'patois-report-mode))
      (save-excursion (funcall fill))
      (setq buffer-read-only t))
    (display-buffer (current-buffer))))

(defun patois--line (place indent &rest texts)
  "Insert a line of TEXTS after INDENT columns, with a link to PLACE."
  (let ((file (plist-get place :file))
        (line (plist-get place :line))
        (start (point)))
    (insert (make-string indent ?\s)
            (buttonize (format "%s:%d" (file-name-nondirectory file) line)
                       (lambda (_)
                         (find-file-other-window file)
                         (goto-char (point-min))
                         (forward-line (1- line))
                         (back-to-indentation)))
            "  " (apply #'concat texts) "\n")
    (put-text-property start (point) 'wrap-prefix (make-string (+ indent 2) ?\s))))

(defun patois--name (object &optional key)
  "Return the function, or else the KEY, of OBJECT in bold."
  (propertize (plist-get object (or key :function)) 'face 'bold))

(defun patois--insert-context (context)
  "Insert what the backward derivative of CONTEXT stores."
  (cl-destructuring-bind (&key bytes peakBytes items advice &allow-other-keys) context
    (patois--line context 0 (patois--name context) (format " stores %d bytes, %d at its peak" bytes peakBytes))
    (seq-doseq (item items)
      (patois--line item 2 (plist-get item :type) " " (patois--name item :name)
                    (format ", %d × %d bytes: " (plist-get item :count) (plist-get item :bytes))
                    (propertize (plist-get item :reason) 'face 'shadow)))
    (seq-doseq (each advice)
      (patois--line each 2 (format "[%s] on " (plist-get each :attribute)) (patois--name each)
                    (format " would save %d bytes" (plist-get each :savedBytes))))))

(defun patois--insert-check (check)
  "Insert the verdict of one gradient CHECK."
  (cl-destructuring-bind (&key status reason mismatches findings unreached fault &allow-other-keys) check
    (patois--line check 0 (patois--name check) " "
                  (propertize status 'face (pcase status ("passed" 'success) ("failed" 'error) (_ 'shadow)))
                  (and reason ": ") reason)
    (seq-doseq (each mismatches)
      (insert (apply #'format "  d %s / d %s is %s by differences, %s forward, %s backward\n"
                     (mapcar (lambda (key) (plist-get each key)) '(:output :input :differences :forward :backward)))))
    (seq-doseq (gap (vconcat findings unreached))
      (unless (eq (plist-get gap :fails) t)
        (patois--line (if (plist-get gap :line) gap check) 2 (plist-get gap :message))))
    (when fault
      (patois--line fault 2 "the custom derivative at fault is " (patois--name fault)))))

(defun patois--insert-values (values &optional prefix)
  "Insert each of the plist VALUES, with PREFIX before its name."
  (map-do (lambda (name value)
            (insert (propertize (concat prefix (substring (symbol-name name) 1)) 'face 'bold) (format " = %s\n" value)))
          values))

(defun patois--read-function ()
  "With a prefix argument, ask for a function."
  (list (and current-prefix-arg (read-string "Function: " (thing-at-point 'symbol t)))))

;;;; Commands

(defun patois-checkpoints (&optional function)
  "Report what each backward derivative stores, or only that of FUNCTION."
  (interactive (patois--read-function))
  (patois--request
   :patois/checkpoints (list :function function)
   (lambda (report)
     (patois--show "checkpoints"
                   (lambda ()
                     (mapc #'patois--insert-context (plist-get report :contexts))
                     (seq-doseq (each (plist-get report :skipped))
                       (patois--line each 0 (patois--name each) " is skipped: " (plist-get each :reason)))
                     (when (bobp) (insert "No function here is [Differentiable].\n")))))))

(defun patois-gradcheck (&optional function)
  "Hold each derivative, or only that of FUNCTION, against finite differences."
  (interactive (patois--read-function))
  (patois--request
   :patois/gradcheck (list :function function)
   (lambda (result)
     (patois--show "gradients"
                   (lambda ()
                     (mapc #'patois--insert-check (plist-get result :functions))
                     (when (bobp) (insert "No function here is [Differentiable].\n")))))))

(defun patois-run (&optional device groups bindings)
  "Run the kernel at point on DEVICE, as GROUPS, with BINDINGS.
GROUPS is \"X,Y,Z\", and BINDINGS a list of \"NAME=VALUE\".  With a
prefix argument, ask for them."
  (interactive (when current-prefix-arg
                 (list (completing-read "Device: " '("cpu" "cuda" "vulkan" "webgpu") nil t nil nil patois-device)
                       (read-string "Groups: " "1,1,1")
                       (split-string-and-unquote (read-string "Bindings (NAME=VALUE ...): ")))))
  (patois--request
   :patois/run (append (patois--at-point "patois.run")
                       (list :device (or device patois-device) :groups groups :bind (vconcat bindings)))
   (lambda (result)
     (patois--show "results"
                   (lambda ()
                     (insert (format "Ran on %s in %.3f ms\n" (plist-get result :device) (plist-get result :kernelMs)))
                     (patois--insert-values (plist-get result :outputs))
                     (seq-doseq (problem (plist-get result :diagnostics))
                       (patois--line (list :file (eglot-uri-to-path (plist-get problem :uri))
                                           :line (1+ (map-nested-elt problem '(:range :start :line))))
                                     0 (propertize (plist-get problem :message) 'face 'warning)))
                     (insert (or (plist-get result :log) "")))))))

(defun patois-call (function arguments &optional gradient)
  "Call FUNCTION with ARGUMENTS, a list of numbers, JSON lists or files.
With GRADIENT, the prefix argument, also show its gradient."
  (interactive (list (read-string "Function: " (thing-at-point 'symbol t))
                     (split-string-and-unquote (read-string "Arguments, such as 0.5 [1,2]: "))
                     current-prefix-arg))
  (patois--request
   :patois/call (list :function function :arguments (vconcat arguments) :grad (if gradient t :json-false))
   (lambda (result)
     (patois--show "results"
                   (lambda ()
                     (seq-doseq (call (plist-get result :calls))
                       (patois--insert-values (plist-get call :outputs))
                       (map-do (lambda (output inputs)
                                 (patois--insert-values inputs (format "d %s / d " (substring (symbol-name output) 1))))
                               (plist-get call :gradients))))))))

(defun patois-code (target)
  "Show the code for TARGET of the kernel at point.
In a differentiable function, show that of its backward derivative."
  (interactive (list (completing-read "Target: " '("cuda" "hlsl" "wgsl" "spirv-asm" "ptx" "llvm" "ir") nil t)))
  (patois--request
   :patois/compile (append (patois--at-point "patois.run" "patois.gradcheck") (list :target target))
   (lambda (result)
     (patois--show "code" (lambda () (insert (plist-get result :code)))
                   (and (member target '("cuda" "hlsl")) #'c++-mode)))))

(defun patois-switch-configuration (name)
  "Make NAME the active one of the configurations in patois.json."
  (interactive
   (let ((names (plist-get (jsonrpc-request (patois--server) :patois/project (patois--document)) :configurations)))
     (when (seq-empty-p names) (user-error "There are no configurations in patois.json"))
     (list (completing-read "Configuration: " (append names nil) nil t))))
  (setf (patois--configuration (patois--server)) name)
  (eglot-signal-didChangeConfiguration (patois--server)))

(defun patois-cancel ()
  "Stop the kernels and reports that are running."
  (interactive)
  (dolist (token (patois--running (patois--server)))
    (jsonrpc-notify (patois--server) :window/workDoneProgress/cancel (list :token token))))

;;;; Debugging

(defvar dape-configs)

(defun patois--dape-program ()
  "Return the executable, for dape."
  (or (patois-executable) (user-error "%s" (patois--missing))))

(defun patois--dape-function ()
  "Return the name of the function at point, for dape."
  (or (add-log-current-defun) (thing-at-point 'symbol t) ""))

(defconst patois-dape-configurations
  (let ((common '( modes (slang-ts-mode) command patois--dape-program command-args ("dap")
                   :type "patois" :request "launch" :program buffer-file-name :stopOnEntry t)))
    `((patois-kernel ,@common :groups [1 1 1] :thread [0 0 0] :bind [])
      (patois-function ,@common :function patois--dape-function :arguments [])
      (patois-gradient ,@common :function patois--dape-function :arguments [] :grad t)))
  "What `dape' offers in a Slang buffer.")

(with-eval-after-load 'dape
  (dolist (configuration patois-dape-configurations)
    (unless (assq (car configuration) dape-configs)
      (push configuration dape-configs))))

(provide 'patois)
;;; patois.el ends here
