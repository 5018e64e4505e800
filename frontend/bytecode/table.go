package bytecode

// The opcodes, named after their mnemonics.
const (
	Nop Op = iota
	AconstNull
	IconstM1
	Iconst0
	Iconst1
	Iconst2
	Iconst3
	Iconst4
	Iconst5
	Lconst0
	Lconst1
	Fconst0
	Fconst1
	Fconst2
	Dconst0
	Dconst1
	Bipush
	Sipush
	Ldc
	LdcW
	Ldc2W
	Iload
	Lload
	Fload
	Dload
	Aload
	Iload0
	Iload1
	Iload2
	Iload3
	Lload0
	Lload1
	Lload2
	Lload3
	Fload0
	Fload1
	Fload2
	Fload3
	Dload0
	Dload1
	Dload2
	Dload3
	Aload0
	Aload1
	Aload2
	Aload3
	Iaload
	Laload
	Faload
	Daload
	Aaload
	Baload
	Caload
	Saload
	Istore
	Lstore
	Fstore
	Dstore
	Astore
	Istore0
	Istore1
	Istore2
	Istore3
	Lstore0
	Lstore1
	Lstore2
	Lstore3
	Fstore0
	Fstore1
	Fstore2
	Fstore3
	Dstore0
	Dstore1
	Dstore2
	Dstore3
	Astore0
	Astore1
	Astore2
	Astore3
	Iastore
	Lastore
	Fastore
	Dastore
	Aastore
	Bastore
	Castore
	Sastore
	Pop
	Pop2
	Dup
	DupX1
	DupX2
	Dup2
	Dup2X1
	Dup2X2
	Swap
	Iadd
	Ladd
	Fadd
	Dadd
	Isub
	Lsub
	Fsub
	Dsub
	Imul
	Lmul
	Fmul
	Dmul
	Idiv
	Ldiv
	Fdiv
	Ddiv
	Irem
	Lrem
	Frem
	Drem
	Ineg
	Lneg
	Fneg
	Dneg
	Ishl
	Lshl
	Ishr
	Lshr
	Iushr
	Lushr
	Iand
	Land
	Ior
	Lor
	Ixor
	Lxor
	Iinc
	I2l
	I2f
	I2d
	L2i
	L2f
	L2d
	F2i
	F2l
	F2d
	D2i
	D2l
	D2f
	I2b
	I2c
	I2s
	Lcmp
	Fcmpl
	Fcmpg
	Dcmpl
	Dcmpg
	Ifeq
	Ifne
	Iflt
	Ifge
	Ifgt
	Ifle
	IfIcmpeq
	IfIcmpne
	IfIcmplt
	IfIcmpge
	IfIcmpgt
	IfIcmple
	IfAcmpeq
	IfAcmpne
	Goto
	Jsr
	Ret
	Tableswitch
	Lookupswitch
	Ireturn
	Lreturn
	Freturn
	Dreturn
	Areturn
	Return
	Getstatic
	Putstatic
	Getfield
	Putfield
	Invokevirtual
	Invokespecial
	Invokestatic
	Invokeinterface
	Invokedynamic
	New
	Newarray
	Anewarray
	Arraylength
	Athrow
	Checkcast
	Instanceof
	Monitorenter
	Monitorexit
	Wide
	Multianewarray
	Ifnull
	Ifnonnull
	GotoW
	JsrW
)

// NumOps is the number of opcodes that a class file may use.
const NumOps = int(JsrW) + 1

var ops = [256]opInfo{
	Nop:             {name: "nop", length: 1},
	AconstNull:      {name: "aconst_null", length: 1, pushes: "A", flags: Constant, kind: Ref},
	IconstM1:        {name: "iconst_m1", length: 1, pushes: "I", flags: Constant, kind: Int, implied: -1},
	Iconst0:         {name: "iconst_0", length: 1, pushes: "I", flags: Constant, kind: Int},
	Iconst1:         {name: "iconst_1", length: 1, pushes: "I", flags: Constant, kind: Int, implied: 1},
	Iconst2:         {name: "iconst_2", length: 1, pushes: "I", flags: Constant, kind: Int, implied: 2},
	Iconst3:         {name: "iconst_3", length: 1, pushes: "I", flags: Constant, kind: Int, implied: 3},
	Iconst4:         {name: "iconst_4", length: 1, pushes: "I", flags: Constant, kind: Int, implied: 4},
	Iconst5:         {name: "iconst_5", length: 1, pushes: "I", flags: Constant, kind: Int, implied: 5},
	Lconst0:         {name: "lconst_0", length: 1, pushes: "J", flags: Constant, kind: Long},
	Lconst1:         {name: "lconst_1", length: 1, pushes: "J", flags: Constant, kind: Long, implied: 1},
	Fconst0:         {name: "fconst_0", length: 1, pushes: "F", flags: Constant, kind: Float},
	Fconst1:         {name: "fconst_1", length: 1, pushes: "F", flags: Constant, kind: Float, implied: 1},
	Fconst2:         {name: "fconst_2", length: 1, pushes: "F", flags: Constant, kind: Float, implied: 2},
	Dconst0:         {name: "dconst_0", length: 1, pushes: "D", flags: Constant, kind: Double},
	Dconst1:         {name: "dconst_1", length: 1, pushes: "D", flags: Constant, kind: Double, implied: 1},
	Bipush:          {name: "bipush", length: 2, pushes: "I", flags: Constant, kind: Int},
	Sipush:          {name: "sipush", length: 3, pushes: "I", flags: Constant, kind: Int},
	Ldc:             {name: "ldc", length: 2, flags: UsesPool | Throws | Variable},
	LdcW:            {name: "ldc_w", length: 3, flags: UsesPool | Throws | Variable, general: Ldc},
	Ldc2W:           {name: "ldc2_w", length: 3, flags: UsesPool | Throws | Variable},
	Iload:           {name: "iload", length: 2, pushes: "I", flags: LoadsLocal, kind: Int},
	Lload:           {name: "lload", length: 2, pushes: "J", flags: LoadsLocal, kind: Long},
	Fload:           {name: "fload", length: 2, pushes: "F", flags: LoadsLocal, kind: Float},
	Dload:           {name: "dload", length: 2, pushes: "D", flags: LoadsLocal, kind: Double},
	Aload:           {name: "aload", length: 2, pushes: "A", flags: LoadsLocal, kind: Ref},
	Iload0:          {name: "iload_0", length: 1, pushes: "I", flags: LoadsLocal, kind: Int, general: Iload},
	Iload1:          {name: "iload_1", length: 1, pushes: "I", flags: LoadsLocal, kind: Int, general: Iload, implied: 1},
	Iload2:          {name: "iload_2", length: 1, pushes: "I", flags: LoadsLocal, kind: Int, general: Iload, implied: 2},
	Iload3:          {name: "iload_3", length: 1, pushes: "I", flags: LoadsLocal, kind: Int, general: Iload, implied: 3},
	Lload0:          {name: "lload_0", length: 1, pushes: "J", flags: LoadsLocal, kind: Long, general: Lload},
	Lload1:          {name: "lload_1", length: 1, pushes: "J", flags: LoadsLocal, kind: Long, general: Lload, implied: 1},
	Lload2:          {name: "lload_2", length: 1, pushes: "J", flags: LoadsLocal, kind: Long, general: Lload, implied: 2},
	Lload3:          {name: "lload_3", length: 1, pushes: "J", flags: LoadsLocal, kind: Long, general: Lload, implied: 3},
	Fload0:          {name: "fload_0", length: 1, pushes: "F", flags: LoadsLocal, kind: Float, general: Fload},
	Fload1:          {name: "fload_1", length: 1, pushes: "F", flags: LoadsLocal, kind: Float, general: Fload, implied: 1},
	Fload2:          {name: "fload_2", length: 1, pushes: "F", flags: LoadsLocal, kind: Float, general: Fload, implied: 2},
	Fload3:          {name: "fload_3", length: 1, pushes: "F", flags: LoadsLocal, kind: Float, general: Fload, implied: 3},
	Dload0:          {name: "dload_0", length: 1, pushes: "D", flags: LoadsLocal, kind: Double, general: Dload},
	Dload1:          {name: "dload_1", length: 1, pushes: "D", flags: LoadsLocal, kind: Double, general: Dload, implied: 1},
	Dload2:          {name: "dload_2", length: 1, pushes: "D", flags: LoadsLocal, kind: Double, general: Dload, implied: 2},
	Dload3:          {name: "dload_3", length: 1, pushes: "D", flags: LoadsLocal, kind: Double, general: Dload, implied: 3},
	Aload0:          {name: "aload_0", length: 1, pushes: "A", flags: LoadsLocal, kind: Ref, general: Aload},
	Aload1:          {name: "aload_1", length: 1, pushes: "A", flags: LoadsLocal, kind: Ref, general: Aload, implied: 1},
	Aload2:          {name: "aload_2", length: 1, pushes: "A", flags: LoadsLocal, kind: Ref, general: Aload, implied: 2},
	Aload3:          {name: "aload_3", length: 1, pushes: "A", flags: LoadsLocal, kind: Ref, general: Aload, implied: 3},
	Iaload:          {name: "iaload", length: 1, pops: "AI", pushes: "I", flags: LoadsElement | Throws, kind: Int},
	Laload:          {name: "laload", length: 1, pops: "AI", pushes: "J", flags: LoadsElement | Throws, kind: Long},
	Faload:          {name: "faload", length: 1, pops: "AI", pushes: "F", flags: LoadsElement | Throws, kind: Float},
	Daload:          {name: "daload", length: 1, pops: "AI", pushes: "D", flags: LoadsElement | Throws, kind: Double},
	Aaload:          {name: "aaload", length: 1, pops: "AI", pushes: "A", flags: LoadsElement | Throws, kind: Ref},
	Baload:          {name: "baload", length: 1, pops: "AI", pushes: "I", flags: LoadsElement | Throws, kind: Byte},
	Caload:          {name: "caload", length: 1, pops: "AI", pushes: "I", flags: LoadsElement | Throws, kind: Char},
	Saload:          {name: "saload", length: 1, pops: "AI", pushes: "I", flags: LoadsElement | Throws, kind: Short},
	Istore:          {name: "istore", length: 2, pops: "I", flags: StoresLocal, kind: Int},
	Lstore:          {name: "lstore", length: 2, pops: "J", flags: StoresLocal, kind: Long},
	Fstore:          {name: "fstore", length: 2, pops: "F", flags: StoresLocal, kind: Float},
	Dstore:          {name: "dstore", length: 2, pops: "D", flags: StoresLocal, kind: Double},
	Astore:          {name: "astore", length: 2, pops: "A", flags: StoresLocal, kind: Ref},
	Istore0:         {name: "istore_0", length: 1, pops: "I", flags: StoresLocal, kind: Int, general: Istore},
	Istore1:         {name: "istore_1", length: 1, pops: "I", flags: StoresLocal, kind: Int, general: Istore, implied: 1},
	Istore2:         {name: "istore_2", length: 1, pops: "I", flags: StoresLocal, kind: Int, general: Istore, implied: 2},
	Istore3:         {name: "istore_3", length: 1, pops: "I", flags: StoresLocal, kind: Int, general: Istore, implied: 3},
	Lstore0:         {name: "lstore_0", length: 1, pops: "J", flags: StoresLocal, kind: Long, general: Lstore},
	Lstore1:         {name: "lstore_1", length: 1, pops: "J", flags: StoresLocal, kind: Long, general: Lstore, implied: 1},
	Lstore2:         {name: "lstore_2", length: 1, pops: "J", flags: StoresLocal, kind: Long, general: Lstore, implied: 2},
	Lstore3:         {name: "lstore_3", length: 1, pops: "J", flags: StoresLocal, kind: Long, general: Lstore, implied: 3},
	Fstore0:         {name: "fstore_0", length: 1, pops: "F", flags: StoresLocal, kind: Float, general: Fstore},
	Fstore1:         {name: "fstore_1", length: 1, pops: "F", flags: StoresLocal, kind: Float, general: Fstore, implied: 1},
	Fstore2:         {name: "fstore_2", length: 1, pops: "F", flags: StoresLocal, kind: Float, general: Fstore, implied: 2},
	Fstore3:         {name: "fstore_3", length: 1, pops: "F", flags: StoresLocal, kind: Float, general: Fstore, implied: 3},
	Dstore0:         {name: "dstore_0", length: 1, pops: "D", flags: StoresLocal, kind: Double, general: Dstore},
	Dstore1:         {name: "dstore_1", length: 1, pops: "D", flags: StoresLocal, kind: Double, general: Dstore, implied: 1},
	Dstore2:         {name: "dstore_2", length: 1, pops: "D", flags: StoresLocal, kind: Double, general: Dstore, implied: 2},
	Dstore3:         {name: "dstore_3", length: 1, pops: "D", flags: StoresLocal, kind: Double, general: Dstore, implied: 3},
	Astore0:         {name: "astore_0", length: 1, pops: "A", flags: StoresLocal, kind: Ref, general: Astore},
	Astore1:         {name: "astore_1", length: 1, pops: "A", flags: StoresLocal, kind: Ref, general: Astore, implied: 1},
	Astore2:         {name: "astore_2", length: 1, pops: "A", flags: StoresLocal, kind: Ref, general: Astore, implied: 2},
	Astore3:         {name: "astore_3", length: 1, pops: "A", flags: StoresLocal, kind: Ref, general: Astore, implied: 3},
	Iastore:         {name: "iastore", length: 1, pops: "AII", flags: StoresElement | Throws, kind: Int},
	Lastore:         {name: "lastore", length: 1, pops: "AIJ", flags: StoresElement | Throws, kind: Long},
	Fastore:         {name: "fastore", length: 1, pops: "AIF", flags: StoresElement | Throws, kind: Float},
	Dastore:         {name: "dastore", length: 1, pops: "AID", flags: StoresElement | Throws, kind: Double},
	Aastore:         {name: "aastore", length: 1, pops: "AIA", flags: StoresElement | Throws, kind: Ref},
	Bastore:         {name: "bastore", length: 1, pops: "AII", flags: StoresElement | Throws, kind: Byte},
	Castore:         {name: "castore", length: 1, pops: "AII", flags: StoresElement | Throws, kind: Char},
	Sastore:         {name: "sastore", length: 1, pops: "AII", flags: StoresElement | Throws, kind: Short},
	Pop:             {name: "pop", length: 1, pops: "0", flags: Shuffles},
	Pop2:            {name: "pop2", length: 1, pops: "01", flags: Shuffles},
	Dup:             {name: "dup", length: 1, pops: "0", pushes: "00", flags: Shuffles},
	DupX1:           {name: "dup_x1", length: 1, pops: "01", pushes: "101", flags: Shuffles},
	DupX2:           {name: "dup_x2", length: 1, pops: "012", pushes: "2012", flags: Shuffles},
	Dup2:            {name: "dup2", length: 1, pops: "01", pushes: "0101", flags: Shuffles},
	Dup2X1:          {name: "dup2_x1", length: 1, pops: "012", pushes: "12012", flags: Shuffles},
	Dup2X2:          {name: "dup2_x2", length: 1, pops: "0123", pushes: "230123", flags: Shuffles},
	Swap:            {name: "swap", length: 1, pops: "01", pushes: "10", flags: Shuffles},
	Iadd:            {name: "iadd", length: 1, pops: "II", pushes: "I", kind: Int},
	Ladd:            {name: "ladd", length: 1, pops: "JJ", pushes: "J", kind: Long},
	Fadd:            {name: "fadd", length: 1, pops: "FF", pushes: "F", kind: Float},
	Dadd:            {name: "dadd", length: 1, pops: "DD", pushes: "D", kind: Double},
	Isub:            {name: "isub", length: 1, pops: "II", pushes: "I", kind: Int},
	Lsub:            {name: "lsub", length: 1, pops: "JJ", pushes: "J", kind: Long},
	Fsub:            {name: "fsub", length: 1, pops: "FF", pushes: "F", kind: Float},
	Dsub:            {name: "dsub", length: 1, pops: "DD", pushes: "D", kind: Double},
	Imul:            {name: "imul", length: 1, pops: "II", pushes: "I", kind: Int},
	Lmul:            {name: "lmul", length: 1, pops: "JJ", pushes: "J", kind: Long},
	Fmul:            {name: "fmul", length: 1, pops: "FF", pushes: "F", kind: Float},
	Dmul:            {name: "dmul", length: 1, pops: "DD", pushes: "D", kind: Double},
	Idiv:            {name: "idiv", length: 1, pops: "II", pushes: "I", flags: Throws, kind: Int},
	Ldiv:            {name: "ldiv", length: 1, pops: "JJ", pushes: "J", flags: Throws, kind: Long},
	Fdiv:            {name: "fdiv", length: 1, pops: "FF", pushes: "F", kind: Float},
	Ddiv:            {name: "ddiv", length: 1, pops: "DD", pushes: "D", kind: Double},
	Irem:            {name: "irem", length: 1, pops: "II", pushes: "I", flags: Throws, kind: Int},
	Lrem:            {name: "lrem", length: 1, pops: "JJ", pushes: "J", flags: Throws, kind: Long},
	Frem:            {name: "frem", length: 1, pops: "FF", pushes: "F", kind: Float},
	Drem:            {name: "drem", length: 1, pops: "DD", pushes: "D", kind: Double},
	Ineg:            {name: "ineg", length: 1, pops: "I", pushes: "I", kind: Int},
	Lneg:            {name: "lneg", length: 1, pops: "J", pushes: "J", kind: Long},
	Fneg:            {name: "fneg", length: 1, pops: "F", pushes: "F", kind: Float},
	Dneg:            {name: "dneg", length: 1, pops: "D", pushes: "D", kind: Double},
	Ishl:            {name: "ishl", length: 1, pops: "II", pushes: "I", kind: Int},
	Lshl:            {name: "lshl", length: 1, pops: "JI", pushes: "J", kind: Long},
	Ishr:            {name: "ishr", length: 1, pops: "II", pushes: "I", kind: Int},
	Lshr:            {name: "lshr", length: 1, pops: "JI", pushes: "J", kind: Long},
	Iushr:           {name: "iushr", length: 1, pops: "II", pushes: "I", kind: Int},
	Lushr:           {name: "lushr", length: 1, pops: "JI", pushes: "J", kind: Long},
	Iand:            {name: "iand", length: 1, pops: "II", pushes: "I", kind: Int},
	Land:            {name: "land", length: 1, pops: "JJ", pushes: "J", kind: Long},
	Ior:             {name: "ior", length: 1, pops: "II", pushes: "I", kind: Int},
	Lor:             {name: "lor", length: 1, pops: "JJ", pushes: "J", kind: Long},
	Ixor:            {name: "ixor", length: 1, pops: "II", pushes: "I", kind: Int},
	Lxor:            {name: "lxor", length: 1, pops: "JJ", pushes: "J", kind: Long},
	Iinc:            {name: "iinc", length: 3, kind: Int},
	I2l:             {name: "i2l", length: 1, pops: "I", pushes: "J", kind: Long},
	I2f:             {name: "i2f", length: 1, pops: "I", pushes: "F", kind: Float},
	I2d:             {name: "i2d", length: 1, pops: "I", pushes: "D", kind: Double},
	L2i:             {name: "l2i", length: 1, pops: "J", pushes: "I", kind: Int},
	L2f:             {name: "l2f", length: 1, pops: "J", pushes: "F", kind: Float},
	L2d:             {name: "l2d", length: 1, pops: "J", pushes: "D", kind: Double},
	F2i:             {name: "f2i", length: 1, pops: "F", pushes: "I", kind: Int},
	F2l:             {name: "f2l", length: 1, pops: "F", pushes: "J", kind: Long},
	F2d:             {name: "f2d", length: 1, pops: "F", pushes: "D", kind: Double},
	D2i:             {name: "d2i", length: 1, pops: "D", pushes: "I", kind: Int},
	D2l:             {name: "d2l", length: 1, pops: "D", pushes: "J", kind: Long},
	D2f:             {name: "d2f", length: 1, pops: "D", pushes: "F", kind: Float},
	I2b:             {name: "i2b", length: 1, pops: "I", pushes: "I", kind: Byte},
	I2c:             {name: "i2c", length: 1, pops: "I", pushes: "I", kind: Char},
	I2s:             {name: "i2s", length: 1, pops: "I", pushes: "I", kind: Short},
	Lcmp:            {name: "lcmp", length: 1, pops: "JJ", pushes: "I", kind: Long},
	Fcmpl:           {name: "fcmpl", length: 1, pops: "FF", pushes: "I", kind: Float},
	Fcmpg:           {name: "fcmpg", length: 1, pops: "FF", pushes: "I", kind: Float},
	Dcmpl:           {name: "dcmpl", length: 1, pops: "DD", pushes: "I", kind: Double},
	Dcmpg:           {name: "dcmpg", length: 1, pops: "DD", pushes: "I", kind: Double},
	Ifeq:            {name: "ifeq", length: 3, pops: "I", flags: Branches, kind: Int},
	Ifne:            {name: "ifne", length: 3, pops: "I", flags: Branches, kind: Int},
	Iflt:            {name: "iflt", length: 3, pops: "I", flags: Branches, kind: Int},
	Ifge:            {name: "ifge", length: 3, pops: "I", flags: Branches, kind: Int},
	Ifgt:            {name: "ifgt", length: 3, pops: "I", flags: Branches, kind: Int},
	Ifle:            {name: "ifle", length: 3, pops: "I", flags: Branches, kind: Int},
	IfIcmpeq:        {name: "if_icmpeq", length: 3, pops: "II", flags: Branches, kind: Int},
	IfIcmpne:        {name: "if_icmpne", length: 3, pops: "II", flags: Branches, kind: Int},
	IfIcmplt:        {name: "if_icmplt", length: 3, pops: "II", flags: Branches, kind: Int},
	IfIcmpge:        {name: "if_icmpge", length: 3, pops: "II", flags: Branches, kind: Int},
	IfIcmpgt:        {name: "if_icmpgt", length: 3, pops: "II", flags: Branches, kind: Int},
	IfIcmple:        {name: "if_icmple", length: 3, pops: "II", flags: Branches, kind: Int},
	IfAcmpeq:        {name: "if_acmpeq", length: 3, pops: "AA", flags: Branches, kind: Ref},
	IfAcmpne:        {name: "if_acmpne", length: 3, pops: "AA", flags: Branches, kind: Ref},
	Goto:            {name: "goto", length: 3, flags: Branches | Stops},
	Jsr:             {name: "jsr", length: 3, pushes: "A", flags: Branches},
	Ret:             {name: "ret", length: 2, flags: Stops},
	Tableswitch:     {name: "tableswitch", pops: "I", flags: Switches | Stops},
	Lookupswitch:    {name: "lookupswitch", pops: "I", flags: Switches | Stops},
	Ireturn:         {name: "ireturn", length: 1, pops: "I", flags: Returns | Stops, kind: Int},
	Lreturn:         {name: "lreturn", length: 1, pops: "J", flags: Returns | Stops, kind: Long},
	Freturn:         {name: "freturn", length: 1, pops: "F", flags: Returns | Stops, kind: Float},
	Dreturn:         {name: "dreturn", length: 1, pops: "D", flags: Returns | Stops, kind: Double},
	Areturn:         {name: "areturn", length: 1, pops: "A", flags: Returns | Stops, kind: Ref},
	Return:          {name: "return", length: 1, flags: Returns | Stops},
	Getstatic:       {name: "getstatic", length: 3, flags: UsesPool | Throws | Variable | AccessesField},
	Putstatic:       {name: "putstatic", length: 3, flags: UsesPool | Throws | Variable | AccessesField},
	Getfield:        {name: "getfield", length: 3, flags: UsesPool | Throws | Variable | AccessesField},
	Putfield:        {name: "putfield", length: 3, flags: UsesPool | Throws | Variable | AccessesField},
	Invokevirtual:   {name: "invokevirtual", length: 3, flags: UsesPool | Throws | Variable | Invokes},
	Invokespecial:   {name: "invokespecial", length: 3, flags: UsesPool | Throws | Variable | Invokes},
	Invokestatic:    {name: "invokestatic", length: 3, flags: UsesPool | Throws | Variable | Invokes},
	Invokeinterface: {name: "invokeinterface", length: 5, flags: UsesPool | Throws | Variable | Invokes},
	Invokedynamic:   {name: "invokedynamic", length: 5, flags: UsesPool | Throws | Variable | Invokes},
	New:             {name: "new", length: 3, pushes: "A", flags: UsesPool | Throws},
	Newarray:        {name: "newarray", length: 2, pops: "I", pushes: "A", flags: Throws},
	Anewarray:       {name: "anewarray", length: 3, pops: "I", pushes: "A", flags: UsesPool | Throws},
	Arraylength:     {name: "arraylength", length: 1, pops: "A", pushes: "I", flags: Throws},
	Athrow:          {name: "athrow", length: 1, pops: "A", flags: Throws | Stops},
	Checkcast:       {name: "checkcast", length: 3, pops: "A", pushes: "A", flags: UsesPool | Throws},
	Instanceof:      {name: "instanceof", length: 3, pops: "A", pushes: "I", flags: UsesPool | Throws},
	Monitorenter:    {name: "monitorenter", length: 1, pops: "A", flags: Throws},
	Monitorexit:     {name: "monitorexit", length: 1, pops: "A", flags: Throws},
	Wide:            {name: "wide"},
	Multianewarray:  {name: "multianewarray", length: 4, flags: UsesPool | Throws | Variable},
	Ifnull:          {name: "ifnull", length: 3, pops: "A", flags: Branches, kind: Ref},
	Ifnonnull:       {name: "ifnonnull", length: 3, pops: "A", flags: Branches, kind: Ref},
	GotoW:           {name: "goto_w", length: 5, flags: Branches | Stops, general: Goto},
	JsrW:            {name: "jsr_w", length: 5, pushes: "A", flags: Branches, general: Jsr},
}
