; Short calls that run Tally over a folder of images, in GIMP 3 and 2.10. The menu entries and their
; dialogs belong to the plug-in tally-folders, since a script cannot bring its own translations.

(define (script-fu-tally-filter-folder filter folder output options)
  (plug-in-tally-filter-folder RUN-NONINTERACTIVE filter folder output options))

(define (script-fu-tally-straighten-folder folder output options)
  (plug-in-tally-straighten-folder RUN-NONINTERACTIVE folder output options))

(define (script-fu-tally-texture-folder folder table options)
  (plug-in-tally-measure-folder RUN-NONINTERACTIVE folder table options))

; Registering lets other languages call them too.
(define (tally-register name help . arguments)
  (apply script-fu-register name "" help "The Tally developers" "The Tally developers" "2026" "" arguments))

(tally-register "script-fu-tally-straighten-folder"
                "Level every image in a folder, correct its perspective or cut out its sheets, into another folder"
                SF-DIRNAME "Images" ""
                SF-DIRNAME "Results" ""
                SF-STRING "Options" "")

(tally-register "script-fu-tally-texture-folder"
                "Write the co-occurrence features of every image in a folder to one CSV file"
                SF-DIRNAME "Images" ""
                SF-STRING "New CSV file" "features.csv"
                SF-STRING "Options" "")

(tally-register "script-fu-tally-filter-folder"
                "Apply one of Tally's filters to every image in a folder, into another folder"
                SF-STRING "Filter" "splat"
                SF-DIRNAME "Images" ""
                SF-DIRNAME "Results" ""
                SF-STRING "Options" "preset=star-glare")
