;;; Prints the current file's diagnostics, renames its routine and saves it.  -*- lexical-binding: t -*-

;; Batch mode has no command loop, which is what starts Eglot.
(run-hooks 'post-command-hook)
(while (not (eglot-current-server))
  (accept-process-output nil 0.05))
(while (progn (flymake-start) (not (flymake-diagnostics)))
  (accept-process-output nil 0.05))
(dolist (found (flymake-diagnostics))
  (princ (flymake-diagnostic-text found)))

(goto-char (point-min))
(search-forward "@scale_r")
(eglot-rename "scale_routine2")
(save-buffer)
