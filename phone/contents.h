/* What a photograph's file holds beside the picture, found but not yet decoded. */
#pragma once

#include "phone/grey.h"

typedef enum { TALLY_PHONE_DEPTH, TALLY_PHONE_MATTE, TALLY_PHONE_MAPS } TallyPhoneMap;

/* In place of a page's number. */
enum { TALLY_MAIN_PICTURE = -1 };

typedef struct {
  GBytes *file; /* a JPEG or a PNG; or else: */
  struct heif_image_handle *item;
} TallyPackedMap;

typedef struct {
  GBytes *file;
  /* Of the picture, before the orientation is applied. libheif turns a HEIF by itself. */
  int width, height, orientation;
  int pages;
  TallyPackedMap maps[TALLY_PHONE_MAPS];
  TallyDepthCoding depth_coding;
  gboolean has_extras; /* these maps or others, such as a gain map: it is no map itself */
  GBytes *unblurred;   /* the picture before the phone blurred it, as a file; or NULL */

  struct heif_context *heif;
  struct heif_image_handle *heif_picture;
} TallyPhoto;
