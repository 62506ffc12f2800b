; Runs Tally over a folder of images, in GIMP 3 and 2.10. A file that fails is reported, and the rest
; are done. GIMP 3 calls these by position too.

(define (tally-gimp3?) (char=? (string-ref (car (gimp-version)) 0) #\3))

(define (tally-call filter image drawable options)
  (let ((procedure (string->symbol (string-append "plug-in-tally-" filter))))
    ((eval procedure) RUN-NONINTERACTIVE image (if (tally-gimp3?) (vector drawable) drawable) options)))

(define (tally-path folder name) (string-append folder DIR-SEPARATOR name))

(define (tally-extension name)
  (let next ((letters (reverse (string->list name))) (extension '()))
    (if (or (null? letters) (char=? (car letters) #\.))
        (list->string extension)
        (next (cdr letters) (cons (char-downcase (car letters)) extension)))))

(define (tally-image-name? name)
  (and (not (char=? (string-ref name 0) #\.))
       (member (tally-extension name)
               '("avif" "bmp" "exr" "gif" "heic" "jp2" "jpeg" "jpg" "jxl" "pbm" "pfm" "pgm" "png" "pnm"
                 "ppm" "psd" "tga" "tif" "tiff" "webp" "xcf"))))

(define (tally-sorted names)
  (let merge-pairs ((runs (map list names)) (merged '()))
    (cond ((null? runs) (if (null? merged) '() (merge-pairs merged '())))
          ((null? (cdr runs)) (if (null? merged) (car runs) (merge-pairs (append runs merged) '())))
          (else (let merge ((a (car runs)) (b (cadr runs)) (run '()))
                  (cond ((null? a) (merge-pairs (cddr runs) (cons (append (reverse run) b) merged)))
                        ((or (null? b) (string<? (car a) (car b))) (merge (cdr a) b (cons (car a) run)))
                        (else (merge a (cdr b) (cons (car b) run)))))))))

; Not by file-glob, to which brackets in the folder's name are a pattern.
(define (tally-image-names folder)
  (let ((entries (or (dir-open-stream folder) (tally-fail (string-append "Cannot read the folder " folder)))))
    (let next ((name (dir-read-entry entries)) (names '()))
      (if (eof-object? name)
          (begin (dir-close-stream entries) (tally-sorted names))
          (next (dir-read-entry entries) (if (tally-image-name? name) (cons name names) names))))))

; Unlike `error`, this can be caught.
(define (tally-fail message) (*error-hook* message))

; The message of the error that the thunk raises, or #f.
(define (tally-failure thunk)
  (let* ((hook *error-hook*)
         (message (call/cc (lambda (return)
                             (set! *error-hook* (lambda arguments (return (car arguments))))
                             (thunk)
                             #f))))
    (set! *error-hook* hook)
    message))

(define (tally-load path)
  (car (if (tally-gimp3?)
           (gimp-file-load RUN-NONINTERACTIVE path)
           (gimp-file-load RUN-NONINTERACTIVE path path))))

; Merging would give a lone layer alpha.
(define (tally-merged image)
  (let ((layers ((if (tally-gimp3?) car cadr) (gimp-image-get-layers image))))
    (if (= (vector-length layers) 1)
        (vector-ref layers 0)
        (car (gimp-image-merge-visible-layers image CLIP-TO-IMAGE)))))

(define (tally-prepared-layer image)
  (gimp-image-undo-disable image)
  (if (= INDEXED (car ((if (tally-gimp3?) gimp-image-get-base-type gimp-image-base-type) image)))
      (gimp-image-convert-rgb image))
  (tally-merged image))

; Calls (work name image layer) for each image.
(define (tally-for-each-image folder work)
  (let ((names (tally-image-names folder)) (problems ""))
    (if (null? names) (tally-fail (string-append "There are no images in " folder)))
    (for-each
     (lambda (name)
       (let* ((image #f)
              (problem (tally-failure (lambda ()
                                        (set! image (tally-load (tally-path folder name)))
                                        (work name image (tally-prepared-layer image))))))
         (if image (gimp-image-delete image))
         (if problem (set! problems (string-append problems name ": " problem "\n")))))
     names)
    (if (> (string-length problems) 0) (gimp-message problems))))

(define (tally-save image path)
  (let* ((layer (if (member (tally-extension path) '("jpeg" "jpg" "pbm" "pfm" "pgm" "pnm" "ppm"))
                    (car (gimp-image-flatten image))
                    (tally-merged image)))
         (problem (tally-failure (lambda ()
                                   (if (tally-gimp3?)
                                       (gimp-file-save RUN-NONINTERACTIVE image path)
                                       (gimp-file-save RUN-NONINTERACTIVE image layer path path))))))
    (if problem (begin (file-delete path) (tally-fail problem)))))

(define (tally-refuse-to-replace path)
  (if (file-exists? path) (tally-fail (string-append path " exists already, and was left as it is"))))

(define (script-fu-tally-filter-folder filter folder output options)
  (if (not (defined? (string->symbol (string-append "plug-in-tally-" filter))))
      (tally-fail (string-append "Tally has no filter named " filter)))
  (if (not (or (eqv? (file-type output) FILE-TYPE-DIR) (eqv? (file-type output) FILE-TYPE-LINK) (dir-make output)))
      (tally-fail (string-append "Cannot make the folder " output)))
  (tally-for-each-image
   folder
   (lambda (name image layer)
     (tally-refuse-to-replace (tally-path output name))
     (let* ((where (if (member filter '("lines" "straighten")) "" "output=replace "))
            (result (car (tally-call filter image layer (string-append where options))))
            (made (if (> result 0) (car (gimp-item-get-image result)) image)))
       (tally-save made (tally-path output name))
       (if (not (= made image)) (gimp-image-delete made))))))

(define (script-fu-tally-straighten-folder folder output options)
  (script-fu-tally-filter-folder "straighten" folder output (string-append "turn=image " options)))

(define (tally-after-first-line text)
  (list->string (cdr (memv #\newline (string->list text)))))

(define (script-fu-tally-texture-folder folder table options)
  (tally-refuse-to-replace table)
  (let ((port #f))
    (tally-for-each-image
     folder
     (lambda (name image layer)
       (gimp-item-set-name layer name)
       (let* ((report (cadr (tally-call "cooccurrence" image layer (string-append options " format=csv"))))
              (rows (if port (tally-after-first-line report) report)))
         (set! port (or port (open-output-file table) (tally-fail (string-append "Cannot write " table))))
         (display rows port)
         (newline port))))
    (if port (close-output-port port))))

(define (tally-register name label help . arguments)
  (apply script-fu-register name label help "The Tally developers" "The Tally developers" "2026" "" arguments)
  (script-fu-menu-register name "<Image>/Filters/Tally/Folders"))

(tally-register "script-fu-tally-straighten-folder" "_Straighten a Folder..."
                "Level every image in a folder, into another folder"
                SF-DIRNAME "Images" ""
                SF-DIRNAME "Results" ""
                SF-STRING "Options" "")

(tally-register "script-fu-tally-texture-folder" "_Texture Table of a Folder..."
                "Write the co-occurrence features of every image in a folder to one CSV file"
                SF-DIRNAME "Images" ""
                SF-STRING "New CSV file" "features.csv"
                SF-STRING "Options" "")

(tally-register "script-fu-tally-filter-folder" "_Filter a Folder..."
                "Apply one of Tally's filters to every image in a folder, into another folder"
                SF-STRING "Filter" "splat"
                SF-DIRNAME "Images" ""
                SF-DIRNAME "Results" ""
                SF-STRING "Options" "preset=star-glare")
