; Runs Tally over a folder of images, in GIMP 3 and 2.10. These give the plug-in tally-folders its
; menu entries and dialogs. GIMP 3 calls them by position too.

(define (script-fu-tally-filter-folder filter folder output options)
  (plug-in-tally-filter-folder RUN-NONINTERACTIVE filter folder output options))

(define (script-fu-tally-straighten-folder folder output options)
  (script-fu-tally-filter-folder "straighten" folder output (string-append "turn=image " options)))

(define (script-fu-tally-texture-folder folder table options)
  (plug-in-tally-measure-folder RUN-NONINTERACTIVE folder table options))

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
