;;; emacs_dape.el --- Drives real dape, from the folder that $DAPE names, with our configurations  -*- lexical-binding: t -*-

(unless (getenv "DAPE")
  (message "set DAPE to a checkout of dape")
  (kill-emacs 77))
(add-to-list 'load-path (getenv "DAPE"))

(require 'ert)
(require 'slang-ts-mode)
(require 'dape)

(setq patois-program (getenv "PATOIS")
      patois-start-server nil
      dape-start-hook nil)

(defun first-stop (text name options)
  "Start the configuration NAME with OPTIONS at TEXT, and return the function and line where it stops."
  (with-current-buffer (find-file-noselect (expand-file-name "debugged.slang"))
    (goto-char (point-min))
    (search-forward text)
    (dape (dape--config-eval name options)))
  (let ((deadline (+ (float-time) 120)) frame)
    (while (not (setq frame (when-let* ((connection (dape--live-connection 'stopped t)))
                              (dape--current-stack-frame connection))))
      (when (> (float-time) deadline) (ert-fail "timed out"))
      (accept-process-output nil 0.02))
    (dape-kill (dape--live-connection 'parent))
    (while (dape--live-connection 'parent t) (accept-process-output nil 0.02))
    (list (plist-get frame :name) (plist-get frame :line))))

(ert-deftest kernel ()
  (should (equal (first-stop "printf" 'patois-kernel nil) '("computeMain" 13))))

(ert-deftest gradient ()
  (should (equal (first-stop "return" 'patois-gradient '(:arguments [2])) '("square" 6))))
