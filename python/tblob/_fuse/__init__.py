"""tblob.fuse. The modules that need NumPy come in through _stand_in, once a function is fused."""
