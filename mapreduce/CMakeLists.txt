nuthatch_folder(mapreduce USES segment)
