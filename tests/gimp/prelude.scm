; What the tests' scripts need, the same for GIMP 2.10 and 3. The runner defines gimp3? and folder.

(define (in-folder name) (string-append folder "/" name))

; Hands a value to the test, on a line of its own.
(define notes (open-output-file (in-folder "notes.txt")))
(define (note key value)
  (display key notes)
  (display " " notes)
  (display value notes)
  (newline notes))

(define (open name)
  (let ((path (in-folder name)))
    (car (if gimp3? (gimp-file-load RUN-NONINTERACTIVE path) (gimp-file-load RUN-NONINTERACTIVE path path)))))

(define (ids result) (vector->list (if gimp3? (car result) (cadr result))))
(define (layers image) (ids (gimp-image-get-layers image)))
(define (children group) (ids (gimp-item-get-children group)))
(define (top image) (car (layers image)))
(define (filters layer) (if gimp3? (ids (gimp-drawable-get-filters layer)) '()))
(define (name item) (car (gimp-item-get-name item)))
(define (width item) (car (if gimp3? (gimp-drawable-get-width item) (gimp-drawable-width item))))
(define (height item) (car (if gimp3? (gimp-drawable-get-height item) (gimp-drawable-height item))))
(define (offsets item) (if gimp3? (gimp-drawable-get-offsets item) (gimp-drawable-offsets item)))
(define (image-of item) (car (gimp-item-get-image item)))
(define (new-group image) (car (if gimp3? (gimp-group-layer-new image "group") (gimp-layer-group-new image))))

(define (add-layer image file title)
  (let ((layer (car (gimp-layer-new-from-drawable (top (open file)) image))))
    (gimp-item-set-name layer title)
    (gimp-image-insert-layer image layer 0 (length (layers image)))
    layer))

; A copy of a layer in an image of its own, with the same precision.
(define (alone layer)
  (let* ((source (image-of layer))
         (type (car (if gimp3? (gimp-image-get-base-type source) (gimp-image-base-type source))))
         (image (car (gimp-image-new-with-precision (width layer) (height layer) type (car (gimp-image-get-precision source)))))
         (copy (car (gimp-layer-new-from-drawable layer image))))
    (gimp-image-insert-layer image copy 0 0)
    (gimp-layer-set-offsets copy 0 0)
    copy))

(define (save layer file)
  (let ((copy (alone layer)) (path (in-folder file)))
    (if gimp3?
        (gimp-file-save RUN-NONINTERACTIVE (image-of copy) path)
        (gimp-file-save RUN-NONINTERACTIVE (image-of copy) copy path path))))

; Saves one layer as its filters and its mask show it.
(define (save-shown layer file)
  (let* ((image (image-of (alone layer)))
         (shown (car (gimp-layer-new-from-visible image image "shown"))))
    (gimp-image-insert-layer image shown 0 0)
    (save shown file)))

; Calls a Tally procedure as either GIMP wants it.
(define (call-in mode procedure drawable options)
  (procedure mode (image-of drawable) (if gimp3? (vector drawable) drawable) options))
(define (call procedure drawable options) (call-in RUN-NONINTERACTIVE procedure drawable options))

; The message of the error that the thunk raises, or "none".
(define (failure thunk)
  (let* ((hook *error-hook*)
         (message (call/cc (lambda (return)
                             (set! *error-hook* (lambda arguments (return (car arguments))))
                             (thunk)
                             "none"))))
    (set! *error-hook* hook)
    (list->string (map (lambda (c) (if (char=? c #\newline) #\space c)) (string->list message)))))

; Tells the test that the script has got this far, and waits for its answer.
(define (pause step)
  (close-output-port (open-output-file (in-folder (string-append step ".reached"))))
  (let wait ()
    (if (not (file-exists? (in-folder (string-append step ".passed"))))
        (begin (usleep 50000) (wait)))))
