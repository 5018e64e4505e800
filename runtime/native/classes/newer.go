package classes

import "cortado/runtime/layout"

// This file holds the natives that JDK 17 does not have.

//cortado:native java/lang/Class.getClassAccessFlagsRaw0()I
func rawAccessFlags(c *layout.Class) int32 { return int32(c.Access) }

//cortado:native java/lang/Class.getClassFileVersion0()I
func classFileVersion(c *layout.Class) int32 { return int32(c.Minor)<<16 | int32(c.Major) }

// No archive of HotSpot's is ever used or dumped.
//
//cortado:native jdk/internal/misc/CDS.getCDSConfigStatus()I
func archiveStatus() int32 { return 0 }
