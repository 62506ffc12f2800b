/* What Tally writes into a result to mark it as one. */
#pragma once

#define TALLY_MARK_NAMESPACE "urn:gimp-tally:result/"
#define TALLY_MARK_TAG "Xmp.tally.Result"

/* XMP that holds nothing else. */
#define TALLY_MARK_PACKET                                                                          \
  "<x:xmpmeta xmlns:x=\"adobe:ns:meta/\">"                                                         \
  "<rdf:RDF xmlns:rdf=\"http://www.w3.org/1999/02/22-rdf-syntax-ns#\">"                            \
  "<rdf:Description rdf:about=\"\" xmlns:tally=\"" TALLY_MARK_NAMESPACE "\" "                      \
  "tally:Result=\"True\"/></rdf:RDF></x:xmpmeta>"
